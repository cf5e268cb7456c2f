package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/crawler/ipranges"
	"robotsmith/core/httpclient"
	"robotsmith/core/textformat"
)

// loadIPRanges returns the stored IP range lists, overridden by those of --ranges.
func (c *console) loadIPRanges(ctx context.Context, flags *logFlags) (ipranges.ListsByToken, error) {
	flagLists, err := c.readRanges(flags.ranges)
	if err != nil {
		return nil, err
	}
	store, err := ipranges.OpenDefaultStore()
	switch {
	case store == "" && flags.updateRanges:
		return nil, fmt.Errorf("there is no directory in which to store the address lists: %w", err)
	case store == "":
		return flagLists, nil
	case err != nil:
		c.warnf("%v", err)
	}
	if flags.updateRanges {
		if err := c.updateRanges(ctx, store, httpclient.Get); err != nil {
			return nil, err
		}
	}
	lists, err := store.Load()
	if err != nil {
		c.warnf("%v", err)
	}
	maps.Copy(lists, flagLists)
	return lists, nil
}

func (c *console) updateRanges(ctx context.Context, store ipranges.Store, get httpclient.GetFunc) error {
	updated, failures := store.Update(ctx, get, crawler.ListAll(), time.Now())
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, failure := range failures {
		c.warnf("%v", failure)
	}
	if updated == 0 {
		return errors.New("no address list could be fetched; without --update-ranges, any that were kept are used")
	}
	c.logf("Fetched %s into %s.", textformat.FormatCount(updated, "address list"), store)
	return nil
}

// readRanges reads the TOKEN=FILE values of --ranges. A list given for a crawler takes precedence
// over one that it shares with another crawler.
func (c *console) readRanges(values []string) (ipranges.ListsByToken, error) {
	lists, explicitLists := ipranges.ListsByToken{}, ipranges.ListsByToken{}
	for _, value := range values {
		token, path, _ := strings.Cut(value, "=")
		target, known := crawler.Lookup(token)
		switch {
		case path == "":
			return nil, fmt.Errorf("--ranges %q: give TOKEN=FILE, such as GPTBot=gptbot.json", value)
		case !known || target.ListHeaderNames() == nil:
			return nil, fmt.Errorf("--ranges: %q is no known crawler that makes requests", token)
		case explicitLists[target.Token] != nil:
			return nil, fmt.Errorf("--ranges: %s is given two lists", target.Token)
		}
		path, err := expandSinglePath(path)
		if err != nil {
			return nil, err
		}
		list, err := ipranges.ReadFile(path)
		if err != nil {
			return nil, err
		}
		c.inputPaths = append(c.inputPaths, path)
		lists.Set(target, list)
		explicitLists[target.Token] = list
	}
	maps.Copy(lists, explicitLists)
	return lists, nil
}
