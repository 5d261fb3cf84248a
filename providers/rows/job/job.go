// Package job holds the query and the rows that employers' job boards share.
package job

import (
	"strings"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/reach/fault"
)

// Query asks for all the jobs on one employer's board, where that comes whole.
type Query struct {
	// Board is the employer's name in the board's address, such as "stripe" in
	// job-boards.greenhouse.io/stripe.
	Board string `json:"board" doc:"the employer's name in the board's address"`
	// Descriptions asks for each job's full text, which is long.
	Descriptions bool `json:"descriptions,omitempty"`
}

// Check tidies q, and refuses it if it is bad. It keeps the board's case, which
// matters to some sites.
func (q *Query) Check(time.Time) error {
	q.Board = strings.TrimSpace(q.Board)
	if strings.Trim(q.Board, ".") == "" || strings.ContainsAny(q.Board, "/?#") {
		return fault.Argument("board", `want the employer's name in the board's address, such as "stripe"; got %.80q`, q.Board)
	}
	return nil
}

// Board is an employer's open jobs.
type Board struct {
	// Jobs are in the board's order. None means that it has no openings.
	Jobs []Job `json:"jobs"`
	// Total counts all the jobs of a board that comes in pages, which may be more than were read.
	Total *int `json:"total,omitempty"`
	// Company is the employer's name, which not every site gives.
	Company *string `json:"company"`
	// URL is the board's page.
	URL      string            `json:"url"`
	Warnings []bowmark.Warning `json:"warnings"`
}

// Job is one opening. A nil field is one that the board did not give.
type Job struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Location is free text. Several places have "; " between them.
	Location   *string `json:"location"`
	Department *string `json:"department"`
	Team       *string `json:"team"`
	// Remote is false for a hybrid job. Workplace tells those apart: it is
	// "remote", "hybrid" or "onsite".
	Remote    *bool   `json:"remote"`
	Workplace *string `json:"workplace" doc:"remote, hybrid or onsite"`
	// EmploymentType is in the board's own words, such as "Full-time".
	EmploymentType *string    `json:"employmentType"`
	URL            string     `json:"url"`
	PostedAt       *time.Time `json:"postedAt"`
	// PostedRelative is Workday's, whose lists give no date: "Posted 3 Days Ago".
	PostedRelative *string `json:"postedRelative"`

	// Salary is for display.
	Salary         *string         `json:"salary"`
	SalaryMin      *bowmark.Amount `json:"salaryMin"`
	SalaryMax      *bowmark.Amount `json:"salaryMax"`
	SalaryCurrency *string         `json:"salaryCurrency"`
	SalaryPeriod   *string         `json:"salaryPeriod" doc:"YEARLY, MONTHLY, WEEKLY, DAILY or HOURLY"`

	// Source is the board's site.
	Source string `json:"source"`
	// Description is plain text, and DescriptionHTML the employer's own markup,
	// which is not sanitised. Both are empty unless they were asked for.
	Description     string `json:"description,omitempty"`
	DescriptionHTML string `json:"descriptionHtml,omitempty"`
}
