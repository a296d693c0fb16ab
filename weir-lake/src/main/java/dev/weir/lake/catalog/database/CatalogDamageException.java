package dev.weir.lake.catalog.database;

import dev.weir.core.ExitCode;
import dev.weir.core.WeirException;
import org.jspecify.annotations.Nullable;

/** Says that the catalog is lost, corrupt or out of date, and how to rebuild it. */
final class CatalogDamageException extends WeirException {
  static final String REPAIR = "weir verify --repair";

  static final String BEHIND =
      "lacks changes that the lake's files have, as a restored backup does";

  private final String problem;

  /** The {@code problem} completes a sentence that starts with the catalog's name. */
  CatalogDamageException(String catalog, String problem, @Nullable Throwable cause) {
    super(
        ExitCode.COULD_NOT_RUN,
        "Cannot use "
            + catalog
            + ": it "
            + problem
            + ". To rebuild it from the lake's files: "
            + REPAIR,
        cause);
    this.problem = problem;
  }

  static CatalogDamageException missing(CatalogBackend backend) {
    return new CatalogDamageException(backend.name(), "is missing", null);
  }

  static CatalogDamageException behind(CatalogDatabase database) {
    return new CatalogDamageException(database.backend().name(), BEHIND, null);
  }

  String problem() {
    return problem;
  }
}
