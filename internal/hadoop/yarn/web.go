package yarn

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"unskew/internal/hadoop/conf"
)

// patience is how long a daemon may take to answer at all.
const patience = 3 * time.Second

// web uses no proxy from the environment, like Hadoop's own clients.
var web = &http.Client{Transport: &http.Transport{
	DialContext:           (&net.Dialer{Timeout: patience}).DialContext,
	TLSHandshakeTimeout:   patience,
	ResponseHeaderTimeout: patience,
	DisableKeepAlives:     true,
}}

func (c *Client) get(ctx context.Context, url string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	// A cluster without Kerberos may still want a name.
	query := request.URL.Query()
	query.Set("user.name", c.user)
	request.URL.RawQuery = query.Encode()
	response, err := web.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("%s: %s", url, response.Status)
	}
	return response.Body, nil
}

// ask decodes the JSON from the first of some twin daemons that answers.
func ask[T any](ctx context.Context, c *Client, scheme string, addresses []string, path string, reply *T) bool {
	ctx, cancel := context.WithTimeout(ctx, 4*patience)
	defer cancel()
	for _, address := range addresses {
		if body, err := c.get(ctx, scheme+"://"+address+path); err == nil {
			err = json.NewDecoder(body).Decode(reply)
			body.Close()
			if err == nil {
				return true
			}
		}
	}
	return false
}

func askResourceManager[T any](ctx context.Context, c *Client, path string, reply *T) bool {
	scheme := c.scheme("yarn")
	addresses := c.resourceManagers("webapp.address", "8088")
	if scheme == "https" {
		addresses = c.resourceManagers("webapp.https.address", "8090")
	}
	return ask(ctx, c, scheme, addresses, "/ws/v1/cluster"+path, reply)
}

// scheme returns that of the web pages of "yarn" or "dfs".
func (c *Client) scheme(service string) string {
	if strings.EqualFold(c.Config.Trimmed(service+".http.policy"), "HTTPS_ONLY") {
		return "https"
	}
	return "http"
}

// resourceManagers returns one address of each configured ResourceManager:
// that of the setting, or else its host name with the default port.
func (c *Client) resourceManagers(setting, defaultPort string) []string {
	var addresses []string
	ids := ""
	if strings.EqualFold(c.Config.Trimmed("yarn.resourcemanager.ha.enabled"), "true") {
		ids = c.Config.Trimmed("yarn.resourcemanager.ha.rm-ids")
	}
	for _, suffix := range suffixes(ids) {
		address := cmp.Or(c.Config.Trimmed("yarn.resourcemanager."+setting+suffix), c.Config.Trimmed("yarn.resourcemanager.hostname"+suffix), "127.0.0.1")
		addresses = append(addresses, withPort(address, defaultPort))
	}
	return addresses
}

// suffixes turns the ids of twin daemons, "a,b", into the endings of their settings. No ids give one empty ending.
func suffixes(ids string) []string {
	if ids == "" {
		return []string{""}
	}
	var endings []string
	for id := range strings.SplitSeq(ids, ",") {
		endings = append(endings, "."+strings.TrimSpace(id))
	}
	return endings
}

func withPort(address, port string) string {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return net.JoinHostPort(address, port)
	}
	return address
}

// reachResourceManager fails within seconds where Hadoop's client would try for a quarter of an hour.
func (c *Client) reachResourceManager(ctx context.Context) (err error) {
	for _, address := range c.resourceManagers("address", "8032") {
		var conn net.Conn
		if conn, err = (&net.Dialer{Timeout: patience}).DialContext(ctx, "tcp", address); err == nil {
			return conn.Close()
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("cannot reach YARN's ResourceManager: %w; start the cluster, or correct yarn-site.xml in %s", err, conf.Dir())
}
