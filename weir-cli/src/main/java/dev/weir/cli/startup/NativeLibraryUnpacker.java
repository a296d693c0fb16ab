package dev.weir.cli.startup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * Unpacks the drivers' native libraries for the launcher. Left in their jars they would be unpacked
 * at every start, 60 MB in DuckDB's case.
 */
public final class NativeLibraryUnpacker {
  private static final String DUCKDB_LIBRARY = "libduckdb_java.so_";

  private NativeLibraryUnpacker() {}

  /** Takes a copy of DuckDB's jar, which it changes, and the folder for the libraries. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[1]);
    String sqlite = LibraryLoaderUtil.getNativeLibName();
    try (InputStream library =
        LibraryLoaderUtil.class.getResourceAsStream(
            LibraryLoaderUtil.getNativeLibResourcePath() + "/" + sqlite)) {
      Files.copy(
          requireNonNull(library, "SQLite has no library for this platform"),
          folder.resolve(sqlite));
    }
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(args[0]));
        Stream<Path> entries = Files.list(jar.getPath("/"))) {
      // The driver looks outside its jar only if it finds no library inside.
      for (Path library :
          entries.filter(entry -> entry.toString().contains(DUCKDB_LIBRARY)).toList()) {
        if (library.toString().endsWith(duckDbPlatform())) {
          Files.copy(library, folder.resolve(System.mapLibraryName("duckdb_java")));
        }
        Files.delete(library);
      }
      withoutFlightRecorder(jar.getPath("org/duckdb/JfrMemoryMonitor.class"));
    }
  }

  /**
   * The driver starts Flight Recorder wherever it finds that class, for a tenth of a second and an
   * event that Weir never enables. Under another name of the same length it finds none.
   */
  private static void withoutFlightRecorder(Path monitor) throws IOException {
    if (Files.exists(monitor)) {
      Charset bytes = java.nio.charset.StandardCharsets.ISO_8859_1;
      Files.writeString(
          monitor,
          Files.readString(monitor, bytes)
              .replace("jdk.jfr.FlightRecorder", "no.such.FlightRecorder"),
          bytes);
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
