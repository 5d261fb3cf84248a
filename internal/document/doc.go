// Package document groups the packages that turn bytes into text and data: pages, PDFs, feeds, sitemaps, prices
// and forms. None of them uses the network.
package document
