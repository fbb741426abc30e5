//go:build deps

// Package trajstat pins the libraries of packages still to come.
package trajstat

import (
	_ "github.com/apache/arrow/go/v17/arrow/ipc"
	_ "github.com/bmatcuk/doublestar/v4"
	_ "github.com/coregx/ahocorasick"
	_ "github.com/gofrs/flock"
	_ "github.com/hashicorp/go-retryablehttp"
	_ "github.com/parquet-go/parquet-go"
	_ "github.com/rogpeppe/go-internal/testscript"
	_ "github.com/schollz/progressbar/v3"
	_ "github.com/spf13/cobra"
	_ "golang.org/x/sync/errgroup"
	_ "golang.org/x/term"
	_ "golang.org/x/time/rate"
	_ "gonum.org/v1/gonum/mat"
	_ "gonum.org/v1/gonum/stat/distuv"
	_ "gonum.org/v1/plot/plotter"
	_ "gonum.org/v1/plot/vg/vgimg"
	_ "gonum.org/v1/plot/vg/vgpdf"
	_ "gonum.org/v1/plot/vg/vgsvg"
	_ "mvdan.cc/sh/v3/syntax"
	_ "pgregory.net/rapid"
)
