package address

// The everyday wording by which the library finds each function.
var keywords = []string{
	"validate address", "verify address", "check street address", "valid address", "real address", "standardize address",
	"standardise address", "normalize address", "clean up address", "check mailing address", "check shipping address", "zip code",
	"address verification",
}
