package store

import (
	"context"
	"database/sql"
)

// Recipes returns the digest of each shared recipe, by name. One that was
// removed has an empty digest, so that its removal reaches every server.
func (db *DB) Recipes(ctx context.Context) (map[string]string, error) {
	digests := map[string]string{}
	_, err := collect(ctx, db, func(rows *sql.Rows, name *string) error {
		var digest string
		err := rows.Scan(name, &digest)
		digests[*name] = digest
		return err
	}, `SELECT name, digest FROM bowmark_recipes`)
	return digests, err
}

// Recipe returns a shared recipe, or nil if it does not have that digest any more.
func (db *DB) Recipe(ctx context.Context, name, digest string) ([]byte, error) {
	bodies, err := collect(ctx, db, scanOne[[]byte], `SELECT body FROM bowmark_recipes WHERE name = $1 AND digest = $2`, name, digest)
	if len(bodies) == 0 {
		return nil, err
	}
	return bodies[0], err
}

// SwapRecipe shares a recipe, or with an empty digest removes it, unless the
// store has one whose digest is not old.
func (db *DB) SwapRecipe(ctx context.Context, name, old, digest string, body []byte) (swapped bool, err error) {
	res, err := db.sql.ExecContext(ctx, `INSERT INTO bowmark_recipes (name, digest, body) VALUES ($1, $2, $3)
		ON CONFLICT (name) DO UPDATE SET digest = excluded.digest, body = excluded.body WHERE bowmark_recipes.digest = $4`,
		name, digest, body, old)
	if err != nil {
		return false, failure(err)
	}
	n, err := res.RowsAffected()
	return n == 1, failure(err)
}
