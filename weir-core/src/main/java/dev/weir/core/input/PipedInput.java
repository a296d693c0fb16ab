package dev.weir.core.input;

import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads standard input and other pipes, which can be read only once and have no extension. */
public final class PipedInput {
  private static final String STANDARD_INPUT = "-";

  private PipedInput() {}

  public static boolean isPipe(String data) {
    if (data.equals(STANDARD_INPUT) || data.equals("/dev/stdin")) {
      return true;
    }
    return FileNames.path(data)
        .filter(path -> Files.exists(path) && !Files.isDirectory(path))
        .filter(path -> !Files.isRegularFile(path) || data.startsWith("/dev/fd/"))
        .isPresent();
  }

  /** Copies a pipe to a working file, since formats read their files more than once. */
  public static DataFile drain(String data, EngineSession session) {
    boolean standard = data.equals(STANDARD_INPUT) || data.equals("/dev/stdin");
    String name = standard ? "standard input" : data;
    session.progress().step("Reading " + name);
    Path copy = session.scratch().newFile("piped");
    try (InputStream pipe = standard ? null : Files.newInputStream(Path.of(data))) {
      Files.copy(pipe == null ? System.in : pipe, copy);
    } catch (IOException e) {
      throw WeirException.cannot("read " + name, e);
    }
    return new DataFile(copy, name).as(DataFile.BY_CONTENT);
  }
}
