package testtext

import "testing"

func TestDiff(t *testing.T) {
	type hidden struct{ x int }
	for _, c := range []struct {
		want, got any
		diff      string
	}{
		{[]int{1, 2}, []int{1, 2}, ""},
		{"a\nb\nc", "a\nx\ny\nc", "from line 2:\n- b\n+ x\n+ y\n"},
		{[]string{"a", "c"}, []string{"a", "b", "c"}, "from line 3:\n+   \"b\",\n"},
		{hidden{1}, hidden{2}, "- testtext.hidden{x:1}\n+ testtext.hidden{x:2}\n"},
	} {
		if diff := Diff(c.want, c.got); diff != c.diff {
			t.Errorf("%v and %v: got %q, want %q", c.want, c.got, diff, c.diff)
		}
	}
}

const sample = "note\n-- a/b --\none\n -- no --\n-- empty --\n"

func TestAnArchiveHasItsFiles(t *testing.T) {
	want := &Archive{Comment: []byte("note\n"), Files: []File{{"a/b", []byte("one\n -- no --\n")}, {"empty", []byte{}}}}
	if diff := Diff(want, parseArchive(sample)); diff != "" {
		t.Error(diff)
	}
}

func FuzzArchive(f *testing.F) {
	for _, seed := range []string{sample, "", "-- a --\n", "-- a --\n-- b --\nx"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := parseArchive(text).Bytes(); string(got) != text {
			t.Errorf("%q came back as %q", text, got)
		}
	})
}
