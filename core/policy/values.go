package policy

import (
	"strings"
	"time"

	"robotsmith/core/robots"
)

// rejectInvalidValue returns a ValueError if problem is a mistake, and nil if it may be
// intentional.
func rejectInvalidValue(value string, problem *robots.ValueProblem) error {
	if !problem.IsError() {
		return nil
	}
	if problem.Kind == robots.URLCredentials {
		value = problem.Substring
	}
	return &ValueError{Kind: InvalidValue, Value: value, Problem: problem.Description}
}

func normalizeText(rawValue string) (string, error) {
	value := strings.TrimSpace(rawValue)
	return value, rejectInvalidValue(value, robots.ValidateComment(value))
}

func normalizePath(rawValue string) (string, error) {
	value := strings.TrimSpace(rawValue)
	pattern, problem := robots.CleanPath(value)
	if robots.IsUniversal(pattern) {
		return "", &ValueError{Kind: InvalidValue, Value: value, Problem: "is the whole site: choose Allow or Block for the crawlers instead"}
	}
	return pattern, rejectInvalidValue(value, problem)
}

func normalizeSitemap(rawValue string) (string, error) {
	value := strings.TrimSpace(rawValue)
	if err := rejectInvalidValue(value, robots.ValidateInput(value)); err != nil {
		return "", err
	}
	return value, rejectInvalidValue(value, robots.ValidateURL(value))
}

func normalizeDelay(rawValue string) (string, error) {
	value := strings.TrimSpace(rawValue)
	if value == "" {
		return "", nil
	}
	return value, rejectInvalidValue(value, robots.ValidateDelay(value))
}

func normalizeDate(rawValue string) (string, error) {
	value := strings.TrimSpace(rawValue)
	if _, err := time.Parse(time.DateOnly, value); value != "" && err != nil {
		return "", &ValueError{Kind: InvalidValue, Value: value, Problem: "is not a date written as year-month-day, such as 2027-06-30"}
	}
	return value, nil
}

func normalizeAll(rawValues []string, normalize func(string) (string, error)) ([]string, error) {
	var values []string
	for _, t := range rawValues {
		value, err := normalize(t)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return deduplicate(values), nil
}
