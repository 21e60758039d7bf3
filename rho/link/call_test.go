package link

import "testing"

func TestTxIDsAreReusedOldestFirst(t *testing.T) {
	var table callTable
	var taken []uint16
	for range txIDCount {
		txID, ok := table.begin(pendingCall{})
		if !ok || txID == 0 {
			t.Fatalf("got %d, %v after %d calls", txID, ok, len(taken))
		}
		taken = append(taken, txID)
	}
	if _, ok := table.begin(pendingCall{}); ok || len(table.pending) != txIDCount {
		t.Fatal("a tx_id was handed out twice")
	}
	freed := []uint16{taken[900], taken[3], taken[60000]}
	for _, txID := range freed {
		table.end(txID)
	}
	for _, want := range append(freed, freed...) {
		if got, _ := table.begin(pendingCall{}); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
		table.end(want)
	}
}

func TestTheFirstTxIDVaries(t *testing.T) {
	seen := map[uint16]bool{}
	for range 5 {
		txID, _ := new(callTable).begin(pendingCall{})
		seen[txID] = true
	}
	if len(seen) == 1 {
		t.Errorf("five links started at %v", seen)
	}
}
