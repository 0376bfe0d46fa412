"""Edit an existing doc, keeping every word that an edit does not mean to change."""
