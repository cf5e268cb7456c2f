//go:build linux

package workspace

import (
	"fmt"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"robotsmith/core/audit"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
)

func readResourceUsage() (cpu time.Duration, peakMB float64) {
	var used syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used)
	return time.Duration(used.Utime.Nano() + used.Stime.Nano()), float64(used.Maxrss) / 1024
}

func measureCPUSeconds(work func()) float64 {
	before, _ := readResourceUsage()
	work()
	after, _ := readResourceUsage()
	return (after - before).Seconds()
}

// BenchmarkOpen1000 opens 1,000 real files as sites, and audits them once for comparison.
func BenchmarkOpen1000(b *testing.B) {
	all := corpus.ReadAllFiles(b)
	f := must(Create(b.TempDir()))
	texts := make([]string, 1000)
	for i := range texts {
		texts[i] = all[i*len(all)/len(texts)].Text
		site := f.newSite(fmt.Sprintf("site%d.example", i))
		writeFile(b, site.joinPath(settingsFileName), fmt.Sprintf("format = 1\naddress = %q\n", site.Name))
		writeFile(b, site.joinPath(checkStateFileName), "format = 1\ntime = 2027-01-04T09:00:00Z\nstatus = 200\n")
		writeFile(b, site.DraftPath(), texts[i])
		writeFile(b, filepath.Join(site.joinPath(historyDirectoryName), "2027-01-04T090000Z.txt"), texts[i])
	}
	measure := func(b *testing.B) {
		for b.Loop() {
			audits := measureCPUSeconds(func() {
				MapConcurrently(b.Context(), texts, getWorkerCount(), nil, func(text string) int {
					return len(audit.Run(b.Context(), audit.Input{File: robots.Parse(text)}))
				})
			})
			opening := measureCPUSeconds(func() { must(f.Load(b.Context(), nil)) })
			_, peak := readResourceUsage()
			b.ReportMetric(opening, "open-cpu-s")
			b.ReportMetric(audits, "audit-cpu-s")
			b.ReportMetric(peak, "peak-MB")
		}
	}
	defaultPolicy := policy.Spec{Preset: policy.SearchNotTraining.Name}
	if err := f.WriteDefaultPolicy(b.Context(), defaultPolicy); err != nil {
		b.Fatal(err)
	}
	b.Run("as fetched", measure)
	b.Run("policy applied and not live", func(b *testing.B) {
		sites, _, _ := f.ListSites()
		for _, p := range must(Preview(b.Context(), sites, Rollout{Spec: defaultPolicy}, nil)) {
			if p.HasEdits() {
				writeFile(b, p.Site.DraftPath(), p.After)
			}
		}
		measure(b)
	})
}
