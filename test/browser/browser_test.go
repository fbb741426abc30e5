// Package browser tests the report and the viewer in Chromium. It is a module
// of its own, so that the product does not depend on a browser's driver.
package browser

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

const markup = `<img src=x onerror="console.error('markup ran')">`

type action = chromedp.Action[chromedp.Void]

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newStudy builds the program and has it analyze a demo whose names and transcripts hold markup.
func newStudy(t *testing.T) (trajstat func(args ...string) *exec.Cmd, study string) {
	dir := t.TempDir()
	program := filepath.Join(dir, "trajstat")
	check(t, exec.Command("go", "build", "-C", "../..", "-o", program, "./cmd/trajstat").Run())
	trajstat = func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, args...)
		cmd.Dir = dir
		return cmd
	}
	check(t, trajstat("demo", "-o", "demo", "--tasks", "8", "--attempts", "1").Run())
	quoted := strings.Trim(fmt.Sprintf("%q", markup), `"`)
	planter := strings.NewReplacer(`"task_name":"`, `"task_name":"`+quoted, `"message":"`, `"message":"`+quoted, "sensor-calibration", "sensor<b>calibration")
	check(t, filepath.WalkDir(filepath.Join(dir, "demo", "input"), func(path string, _ os.DirEntry, err error) error {
		if text, _ := os.ReadFile(path); filepath.Base(path) == "result.json" || filepath.Base(path) == "trajectory.json" {
			return os.WriteFile(path, []byte(planter.Replace(string(text))), 0o644)
		}
		return err
	}))
	check(t, trajstat("analyze", "demo/input/raw", "demo/input/skill", "-o", "study").Run())
	return trajstat, filepath.Join(dir, "study")
}

// browse runs actions, and fails the test on any error in the console and any request that does not start with own.
func browse(t *testing.T, own string, actions ...action) {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.WindowSize(1300, 900),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()
	var requests atomic.Int32
	check(t, chromedp.Listen(ctx, func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled:
			t.Errorf("console: %+v", e)
		case *log.EventEntryAdded:
			t.Errorf("console: %s", e.Entry.Text)
		case *network.EventRequestWillBeSent:
			requests.Add(1)
			if url := e.Request.URL; !strings.HasPrefix(url, own) && !strings.HasPrefix(url, "data:") {
				t.Errorf("a request went to %s", url)
			}
		}
	}))
	if check(t, chromedp.Do(ctx, actions...)); requests.Load() == 0 {
		t.Error("no request was seen, not even for the page")
	}
}

// holds waits until an expression is true in the page.
func holds(expression string) action {
	return chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		if _, err := chromedp.Poll[bool](expression, chromedp.WithPollingTimeout(5*time.Second))(ctx, target); err != nil {
			return fmt.Errorf("%s: %w", expression, err)
		}
		return nil
	})
}

const (
	bar        = `.paper [data-metric=mode_share][data-level=static_verification_without_runtime][data-arm=raw]`
	showsText  = `document.body.innerText.includes("<img src=x") && !document.querySelector("img")`
	fitsScreen = `document.documentElement.scrollWidth <= 390`
)

func click(selector string) action { return chromedp.Click(chromedp.CSS(selector)) }

func TestPages(t *testing.T) {
	trajstat, dir := newStudy(t)

	t.Run("report", func(t *testing.T) {
		page := "file://" + filepath.Join(dir, "report.html")
		browse(t, page,
			chromedp.Navigate(page), holds(showsText),
			click("#tasks th button"), holds(`document.querySelector("#tasks th").ariaSort === "ascending"`),
			click(bar), holds(`document.querySelector("#trials[open] .card")?.innerText.includes("Not verified by running")`),
			chromedp.KeyEvent("\x1b"), holds(`!document.querySelector("#trials").open`),
			click("#theme"), holds(`document.documentElement.dataset.theme === "dark"`),
			chromedp.EmulateViewport(390, 800), holds(fitsScreen))
	})

	t.Run("viewer", func(t *testing.T) {
		viewer := trajstat("view", "study")
		stdout, err := viewer.StdoutPipe()
		check(t, err)
		check(t, viewer.Start())
		defer func() { _, _ = viewer.Process.Kill(), viewer.Wait() }()
		address, err := bufio.NewReader(stdout).ReadString('\n')
		check(t, err)
		address = strings.TrimSpace(address)
		browse(t, address,
			chromedp.Navigate(address), click(bar), click(".card h3 a"), chromedp.WaitVisible(chromedp.CSS(".own #marked.cited")),
			holds(`document.querySelectorAll("article").length === 2 && document.querySelector("#marked mark") !== null`), holds(showsText),
			chromedp.SetValue(chromedp.CSS(".own select"), "shell_code_corruption"), click(".own form button"),
			chromedp.WaitVisible(chromedp.CSS("[role=status]")),
			chromedp.EmulateViewport(390, 800), holds(fitsScreen))
		if printed, err := trajstat("agree", "study").CombinedOutput(); err != nil || !strings.Contains(string(printed), "they agree on 0.0%") {
			t.Errorf("the correction did not reach agree: %v\n%s", err, printed)
		}
	})
}
