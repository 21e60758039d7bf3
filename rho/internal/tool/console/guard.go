package console

import (
	"crypto/subtle"
	"net"
	"net/http"
	"slices"
	"strings"
)

// policy lets the page load only itself, and makes the browser refuse any string as markup or script.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// guard passes on only the requests that the page itself could make, without the token that begins their path.
func (c *Console) guard(next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(c.listener.Addr().String())
	// Any other name may be one that a foreign site has pointed at this machine.
	hosts := []string{c.listener.Addr().String(), "localhost:" + port}
	next = http.StripPrefix("/"+c.token, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")

		token, rest, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		origins, site := r.Header.Values("Origin"), r.Header.Get("Sec-Fetch-Site")
		switch {
		case !slices.Contains(hosts, r.Host):
			http.Error(w, "The console answers only as "+hosts[0]+".", http.StatusForbidden)
		case len(origins) > 0 && !slices.Equal(origins, []string{"http://" + r.Host}),
			// A link on another site may open the page, but ask for nothing else.
			rest != "" && site != "" && site != "same-origin" && site != "none":
			http.Error(w, "The console answers only its own page.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(token), []byte(c.token)) != 1:
			http.Error(w, "Open the whole address that the command printed. It holds a token, which is new for each run.", http.StatusForbidden)
		case !hasSlash:
			http.Redirect(w, r, "/"+c.token+"/", http.StatusFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
