// Command refit prints the scope detector's weights, fitted to the history of some clones:
//
//	go run ./cmd/beckon/internal/bench/refit CLONE... > weights.json && mv weights.json detect/scope/
package main

import (
	"context"
	"flag"
	"log"
	"os"

	"beckon/cmd/beckon/internal/bench"
	"beckon/detect/scope"
	"beckon/internal/sys/git"
)

func main() {
	commits := flag.Int("commits", 500, "how many commits to use from each clone")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("name at least one clone")
	}
	var fitter scope.Fitter
	for _, dir := range flag.Args() {
		err := bench.Cases(context.Background(), git.Repo{Root: dir}, *commits, func(c bench.Case, _, _ int) {
			fitter.Add(c.Turn, c.Planted)
		})
		if err != nil {
			log.Fatalf("%s: %v", dir, err)
		}
	}
	weights, err := fitter.Weights()
	if err == nil {
		_, err = os.Stdout.Write(append(weights, '\n'))
	}
	if err != nil {
		log.Fatal(err)
	}
}
