package dev.weir.core.input;

import java.nio.file.Files;
import java.nio.file.Path;

/** Recognises the folder of any lake, since a trial's lake may lie beside the one in use. */
public final class LakeFolders {
  /** This file is a lake's catalog, unless that is in PostgreSQL. */
  public static final String CATALOG = "catalog.db";

  /** With PostgreSQL, this file has the lake's id and says where on the server its catalog is. */
  public static final String CATALOG_MARK = "catalog.id";

  /** This folder has the files from which a lost catalog is rebuilt. */
  public static final String CATALOG_LOG = "catalog-log";

  private LakeFolders() {}

  /** Other programs have a {@code catalog.db} too, so the raw copies must be there as well. */
  public static boolean isLake(Path folder) {
    return has(folder, "raw")
        && (has(folder, CATALOG) || has(folder, CATALOG_MARK) || has(folder, CATALOG_LOG));
  }

  private static boolean has(Path folder, String name) {
    return Files.exists(folder.resolve(name));
  }
}
