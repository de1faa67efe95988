package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"beckon/config"
)

func jsonFlag(cmd *cobra.Command, into *bool) {
	cmd.Flags().BoolVar(into, "json", false, "print JSON and nothing else")
}

// count is a flag for a whole number from 1 up.
type count int

func (c *count) String() string { return strconv.Itoa(int(*c)) }
func (*count) Type() string     { return "N" }

func (c *count) Set(s string) error {
	n, err := strconv.Atoi(s)
	if err != nil || n < 1 {
		return errors.New("it must be a whole number, 1 or more")
	}
	*c = count(n)
	return nil
}

func daysAgo(days count) time.Time {
	const century = 36500 // Much more would overflow.
	return time.Now().AddDate(0, 0, -min(int(days), century))
}

// durationFlag is a flag for a duration, whose error shows how to write one.
type durationFlag time.Duration

func (*durationFlag) Type() string { return "TIME" }

func (s *durationFlag) String() string {
	if *s == 0 {
		return "" // So that the help shows no default.
	}
	return time.Duration(*s).String()
}

func (s *durationFlag) Set(text string) error {
	d, err := config.ParseDuration(text)
	if err != nil {
		return fmt.Errorf("it %w", err)
	}
	*s = durationFlag(d)
	return nil
}
