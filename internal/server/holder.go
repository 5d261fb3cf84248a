package server

// Holder is embedded in the public server. Its field and method are unexported, so it adds nothing to that one's API.
type Holder struct{ held *Server }

// Hold returns a holder of s.
func Hold(s *Server) Holder { return Holder{s} }

func (h Holder) server() *Server { return h.held }

// Of returns the server inside a public one.
func Of(public interface{ server() *Server }) *Server { return public.server() }
