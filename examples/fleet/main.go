// Fleet boots a pump of each release under QEMU, and serves them from one gateway.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	"github.com/rules-rho/rules_rho/examples/fleet/pump"
	"github.com/rules-rho/rules_rho/examples/motor/emulator"
	"github.com/rules-rho/rules_rho/rho/link"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: fleet IMAGE.elf...")
	}
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(images []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	routes := http.NewServeMux()
	gateway := httptest.NewServer(routes)
	defer gateway.Close()

	for i, image := range images {
		board, err := emulator.Boot(ctx, "microbit", image)
		if err != nil {
			return err
		}
		defer board.PowerOff()
		// Adapt is all that the gateway needs to know of the boards' ages.
		conn, err := link.Dial(ctx, board.Address, link.Options{Adapt: true})
		if err != nil {
			return err
		}
		defer conn.Close()
		pump.RegisterPumpService(routes, fmt.Sprint("/pump", i+1), pump.NewPumpLinkClient(conn))
	}

	for _, step := range []struct{ method, route, body string }{
		{http.MethodPost, "Dispense", `{"dose": {"volume": 250, "rate": 10}}`},
		{http.MethodPost, "Dispense", `{"dose": {"volume": 250, "rate": 10, "nozzle": 2}}`},
		{http.MethodGet, "Level", ""},
	} {
		fmt.Println(step.method, step.route, step.body)
		for i := range images {
			answer, err := firstLine(ctx, step.method, fmt.Sprintf("%s/pump%d/%s", gateway.URL, i+1, step.route), step.body)
			if err != nil {
				return err
			}
			fmt.Printf("  pump%d: %s\n", i+1, answer)
		}
	}
	return nil
}

// firstLine returns an answer's status, and its JSON or its first event.
func firstLine(ctx context.Context, method, url, body string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() && !strings.Contains(lines.Text(), "{") {
		continue
	}
	return fmt.Sprint(response.StatusCode, " ", lines.Text()), lines.Err()
}
