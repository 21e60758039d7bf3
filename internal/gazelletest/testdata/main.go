// This is what gazelle_binary builds, with the extensions chosen at run time.
package main

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/bazel-contrib/bazel-gazelle/v2/cmd/gazelle/update"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/language/bazel/visibility"
	golang "github.com/bazelbuild/bazel-gazelle/language/go"
	"github.com/bazelbuild/bazel-gazelle/language/proto"

	"github.com/rules-rho/rules_rho/gazelle"
)

var extensions = map[string]func() language.Language{
	"visibility": visibility.NewLanguage,
	"proto":      proto.NewLanguage,
	"go":         golang.NewLanguage,
	"rho":        gazelle.NewLanguage,
}

func main() {
	log.SetPrefix("gazelle: ")
	log.SetFlags(0)
	var languages []language.Language
	for name := range strings.SplitSeq(os.Getenv("GAZELLE_EXTENSIONS"), ",") {
		languages = append(languages, extensions[name]())
	}
	dir, err := os.Getwd()
	if err == nil {
		err = update.Run(context.Background(), languages, dir, os.Args[1:])
	}
	if err != nil {
		log.Fatal(err)
	}
}
