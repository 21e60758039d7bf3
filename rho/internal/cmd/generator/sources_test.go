package main

import (
	"strings"
	"testing"

	"github.com/rules-rho/rules_rho/internal/testenv"
)

func TestMistakeHasItsRepositoryPath(t *testing.T) {
	_, err := newBuild(t).schema("//a", "a/my file.rho", "message M {\n  x: uint8_t\n}\n").check("//a")
	wantError(t, err, "a/my file.rho:2:6: ", "u8")
	if !strings.HasPrefix(err.Error(), "a/") {
		t.Errorf("the error starts with another path: %v", err)
	}
}

func TestIncludeMustBeInADirectDependency(t *testing.T) {
	_, err := chain(t).schema("//c", "c/c.rho", "namespace c.v1\ninclude \"../a/a.rho\"\n", "//b").check("//c")
	wantError(t, err, "c/c.rho:2:9: ", `add "//a" to the deps of //c`)
}

func TestUndeclaredFileIsNotRead(t *testing.T) {
	b := newBuild(t).schema("//b", "b/b.rho", pose)
	testenv.WriteFiles(t, b.dir, map[string]string{"a/a.rho": vector, "generated/a/a.rho": vector})
	t.Chdir(b.dir)
	_, err := b.check("//b")
	wantError(t, err, `b/b.rho:2:9: cannot find "a/a.rho"`, "add that file to the srcs of //b, or its rho_schema to the deps")
}

func TestMisspeltIncludeGetsASuggestion(t *testing.T) {
	_, err := newBuild(t).schema("//a:units", "a/units.rho", vector).
		schema("//a", "a/a.rho", "include \"unit.rho\"\n", "//a:units").check("//a")
	wantError(t, err, `did you mean "units.rho"?`)
}

func TestIncludesResolveInTheirOwnRepositoryFirst(t *testing.T) {
	_, err := newBuild(t).
		schema("@lib//a", "external/lib+/a/a.rho", vector).
		schema("@lib//b", "external/lib+/b/b.rho", pose, "@lib//a").
		schema("//a", "a/a.rho", "namespace mine.v1\nmessage Mine {}\n").
		schema("//c", "c/c.rho", "namespace c.v1\ninclude \"a/a.rho\"\ninclude \"b/b.rho\"\nmessage C { m: Mine  p: Pose }\n", "@lib//b", "//a").
		check("//c")
	if err != nil {
		t.Fatal(err)
	}
}

func TestWarningsShowInTheirOwnTargetAlone(t *testing.T) {
	b := newBuild(t).schema("//a", "a/a.rho", "namespace a.V2\nmessage Vector {}\n")
	if log, err := b.check("//a"); err != nil || !strings.Contains(log, "a/a.rho:1:11: warning: ") {
		t.Errorf("//a printed %q, with the error %v", log, err)
	}
	if log, err := b.schema("//b", "b/b.rho", pose, "//a").check("//b"); err != nil || log != "" {
		t.Errorf("//b printed %q, with the error %v", log, err)
	}
}

func TestSplitMayNotChangeAFile(t *testing.T) {
	for name, test := range map[string]struct{ base, middle, top, want string }{
		"namespace joined": {
			middle: "message M {}\n",
			top:    "namespace b.v2\ninclude \"b/b.rho\"\n",
			want:   "b/b.rho: this file has no namespace in //b, but would join b.v2 in //c",
		},
		"type hidden": {
			base: vector, middle: pose,
			top:  "namespace b.v1\ninclude \"b/b.rho\"\nmessage Vector { x: i32 }\n",
			want: `b/b.rho:3:20: "Vector" is b.v1.Vector now`,
		},
		"length hidden": {
			base:   "namespace a.v1\nconst N: u8 = 2\n",
			middle: "namespace b.v1\ninclude \"a/a.rho\"\nmessage M { x: u8[N] }\n",
			top:    "namespace b.v1\ninclude \"b/b.rho\"\nconst N: u8 = 3\n",
			want:   `b/b.rho:3:19: "N" is b.v1.N now`,
		},
		"same namespace either way": {
			base:   vector,
			middle: "include \"a/a.rho\"\nmessage M { v: Vector }\n",
			top:    "namespace a.v1\ninclude \"b/b.rho\"\nmessage Top { m: M }\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := newBuild(t).schema("//a", "a/a.rho", test.base).schema("//b", "b/b.rho", test.middle, "//a").
				schema("//c", "c/c.rho", test.top, "//b").check("//c")
			if test.want != "" {
				wantError(t, err, test.want)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestCheckFindsNamesThatClashInATarget(t *testing.T) {
	_, err := newBuild(t).schema("//a", "a/a.rho", "message HttpServer {}\nmessage HTTPServer {}\n").check("//a")
	wantError(t, err, "a/a.rho:2:9: ", "HTTP_SERVER_WIRE_SIZE")
}
