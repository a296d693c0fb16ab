package dev.weir.cli.startup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * Unpacks the drivers' native libraries for the launcher. Left in their jars they would be unpacked
 * at every start, 60 MB in DuckDB's case.
 */
public final class NativeLibraryUnpacker {
  private NativeLibraryUnpacker() {}

  /** Takes the folder for the libraries. */
  public static void main(String[] args) throws IOException {
    String sqlite = LibraryLoaderUtil.getNativeLibName();
    unpack(LibraryLoaderUtil.getNativeLibResourcePath() + "/" + sqlite, Path.of(args[0], sqlite));
    unpack(
        "/libduckdb_java.so_" + duckDbPlatform(),
        Path.of(args[0], System.mapLibraryName("duckdb_java")));
  }

  private static void unpack(String resource, Path file) throws IOException {
    try (InputStream library = NativeLibraryUnpacker.class.getResourceAsStream(resource)) {
      Files.copy(requireNonNull(library, "No driver has " + resource), file);
    }
  }

  private static String duckDbPlatform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor =
        System.getProperty("os.arch").replace("aarch64", "arm64").replace("x86_64", "amd64");
    return system.startsWith("mac")
        ? "osx_universal"
        : (system.startsWith("windows") ? "windows" : system) + "_" + processor;
  }
}
