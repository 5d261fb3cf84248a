// Package totp makes the time-based one-time codes of RFC 6238.
package totp

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // the standard's default, and sound in an HMAC
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base32"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Key makes the codes of one account.
type Key struct {
	// Seed is the shared secret as it was given, in base32.
	Seed string

	secret         []byte
	hash           func() hash.Hash
	digits, period int
}

// Parse reads a seed in base32, in any case and with any spacing, or an
// otpauth://totp/ URL. Its errors never quote the text.
func Parse(text string) (*Key, error) {
	params := url.Values{"secret": {text}}
	if strings.Contains(text, "://") {
		u, err := url.Parse(strings.TrimSpace(text))
		if err != nil || u.Scheme != "otpauth" || u.Host != "totp" {
			return nil, errors.New("want a URL that begins otpauth://totp/")
		}
		params = u.Query()
	}
	k := &Key{Seed: params.Get("secret")}
	tidy := strings.ToUpper(strings.NewReplacer(" ", "", "-", "", "=", "").Replace(strings.TrimSpace(k.Seed)))
	var err error
	if k.secret, err = base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(tidy); err != nil || len(k.secret) < 10 {
		return nil, errors.New("want the setup key that the site shows beside its QR code (16 or more of A-Z and 2-7), not a code")
	}
	hashes := map[string]func() hash.Hash{"": sha1.New, "SHA1": sha1.New, "SHA256": sha256.New, "SHA512": sha512.New}
	k.hash = hashes[strings.ToUpper(params.Get("algorithm"))]
	k.digits, _ = strconv.Atoi(cmp.Or(params.Get("digits"), "6"))
	k.period, _ = strconv.Atoi(cmp.Or(params.Get("period"), "30"))
	if k.hash == nil || k.digits < 6 || k.digits > 9 || k.period < 1 {
		return nil, errors.New("want SHA1, SHA256 or SHA512, 6 to 9 digits and a period of some seconds")
	}
	return k, nil
}

// Code returns the code that is valid at t.
func (k *Key) Code(t time.Time) string {
	mac := hmac.New(k.hash, k.secret)
	_ = binary.Write(mac, binary.BigEndian, t.Unix()/int64(k.period)) // a hash takes every write
	sum := mac.Sum(nil)
	code := fmt.Sprintf("%010d", binary.BigEndian.Uint32(sum[sum[len(sum)-1]&0xf:])&0x7fffffff)
	return code[len(code)-k.digits:]
}
