package c

import "testing"

func TestOnlyWhatWouldBreakIsEscaped(t *testing.T) {
	for name, want := range map[string][2]string{
		"errno": {"errno_", "errno_"}, "class": {"class_", "class_"}, "SIZE_MAX": {"SIZE_MAX_", "SIZE_MAX_"},
		"RHO_PENDING": {"RHO_PENDING_", "RHO_PENDING_"}, "_SIZE_T": {"_SIZE_T__", "_SIZE_T__"},
		"index": {"index", "index_"}, "rho_link": {"rho_link", "rho_link_"},
		"min": {"min", "min"}, "type": {"type", "type"}, "SIZE_MIN": {"SIZE_MIN", "SIZE_MIN"}, "RHO_AIR": {"RHO_AIR", "RHO_AIR"}, "SI": {"SI", "SI"},
	} {
		if got := [2]string{escapeMember(name), escapeGlobal(name)}; got != want {
			t.Errorf("%s as a member and as a global is %q, want %q", name, got, want)
		}
	}
}
