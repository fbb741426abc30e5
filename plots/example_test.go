package plots_test

import (
	"fmt"
	"log"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/plots"
)

func ExampleDraw() {
	figures, err := plots.Draw([]data.Estimate{
		{Metric: data.SuccessRate, Arm: data.ArmRaw, Value: 0.4},
		{Metric: data.SuccessRate, Arm: data.ArmSkill, Value: 0.6},
	}, plots.Options{Mark: "Made-up numbers"})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range figures {
		fmt.Printf("%s.pdf starts with %s\n", f.Name, f.PDF[:4])
	}
	// Output: success_by_arm.pdf starts with %PDF
}
