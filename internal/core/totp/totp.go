// Package totp reads the key of an authenticator as people paste it, and gives its codes (RFC 6238).
package totp

import (
	"cmp"
	"errors"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

// minSeed is the length of 80 bits in base32.
const minSeed = 16

var algorithms = map[string]otp.Algorithm{"SHA1": otp.AlgorithmSHA1, "SHA256": otp.AlgorithmSHA256, "SHA512": otp.AlgorithmSHA512}

// Key makes the codes of one account.
type Key struct {
	// Seed is the shared secret as it was given, in base32.
	Seed string

	secret  string // in upper case, with no spacing
	options totp.ValidateOpts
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
	k.secret = strings.ToUpper(strings.NewReplacer(" ", "", "-", "", "=", "").Replace(strings.TrimSpace(k.Seed)))
	if _, err := totp.GenerateCode(k.secret, time.Unix(0, 0)); err != nil || len(k.secret) < minSeed {
		return nil, errors.New("want the setup key that the site shows beside its QR code (16 or more of A-Z and 2-7), not a code")
	}
	// otp.Key would put its defaults in place of settings that it does not know, and so make wrong codes.
	algorithm, known := algorithms[strings.ToUpper(cmp.Or(params.Get("algorithm"), "SHA1"))]
	digits, _ := strconv.Atoi(cmp.Or(params.Get("digits"), "6"))
	period, _ := strconv.Atoi(cmp.Or(params.Get("period"), "30"))
	if !known || digits < 6 || digits > 9 || period < 1 {
		return nil, errors.New("want SHA1, SHA256 or SHA512, 6 to 9 digits and a period of some seconds")
	}
	k.options = totp.ValidateOpts{Algorithm: algorithm, Digits: otp.Digits(digits), Period: uint(period)}
	return k, nil
}

// Code returns the code that is valid at t.
func (k *Key) Code(t time.Time) string {
	code, _ := totp.GenerateCodeCustom(k.secret, t, k.options) // Parse has checked the seed
	return code
}
