//go:build linux

package testserver

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

// A Request is sent byte for byte, which net/http would not do.
type Request struct {
	Host      string // "" for localhost
	Target    string // the path and query
	UserAgent string // "" for no User-Agent header
}

// A Response is a server's HTTP response.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// A Client sends requests to one server, reusing its connection while that is open.
type Client struct {
	server *Server
	conn   net.Conn
	reader *bufio.Reader
}

// NewClient returns a client that is closed when the test ends.
func (s *Server) NewClient() *Client {
	c := &Client{server: s}
	s.tb.Cleanup(c.Close)
	return c
}

// Get sends r, and fails the test if there is no response.
func (c *Client) Get(r Request) Response {
	c.server.tb.Helper()
	isReused := c.conn != nil
	response, err := c.roundTrip(r)
	if err != nil && isReused { // a server may close an idle connection
		c.Close()
		response, err = c.roundTrip(r)
	}
	if err != nil {
		c.server.tb.Fatalf("%.200q by %.200q: %v\n%.4000s", r.Target, r.UserAgent, err, c.server.ReadLog())
	}
	return response
}

func (c *Client) roundTrip(r Request) (Response, error) {
	if c.conn == nil {
		conn, err := net.DialTimeout("tcp", c.server.Address(), timeout)
		if err != nil {
			return Response{}, err
		}
		c.conn = conn
		c.reader = bufio.NewReader(conn)
	}
	if r.Host == "" {
		r.Host = "localhost"
	}
	agent := ""
	if r.UserAgent != "" {
		agent = "User-Agent: " + r.UserAgent + "\r\n"
	}
	_ = c.conn.SetDeadline(time.Now().Add(timeout))
	if _, err := fmt.Fprintf(c.conn, "GET %s HTTP/1.1\r\nHost: %s\r\n%s\r\n", r.Target, r.Host, agent); err != nil {
		return Response{}, err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return Response{}, err
	}
	body, err := io.ReadAll(response.Body)
	_ = response.Body.Close()
	if response.Close {
		c.Close()
	}
	return Response{Status: response.StatusCode, Header: response.Header, Body: string(body)}, err
}

// Close drops the connection. A later Get makes a new one.
func (c *Client) Close() {
	if c.conn != nil {
		_ = c.conn.Close()
		c.conn = nil
	}
}
