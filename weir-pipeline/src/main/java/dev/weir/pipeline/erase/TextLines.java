package dev.weir.pipeline.erase;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Records;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Schema;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Splits a text file that no format can read into lines, so that some of them can be erased. */
final class TextLines {
  private static final int LONGEST_LINE = 2 << 20;
  private static final String REASON = "is a line of a file that could not be read";

  private TextLines() {}

  /** A file's lines as malformed records, without so many that were {@code erased}. */
  record Remaining(Records records, long erased) {}

  /** Returns the lines in which a search finds nothing, unless the file is not made of lines. */
  static Optional<Remaining> without(DataFile file, ByteSearch search, Scratch scratch) {
    long kept = 0;
    long erased = 0;
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file.path()));
        StagingWriter out = new StagingWriter(scratch, List.of(Records.RAW, Records.REASON))) {
      ByteArrayOutputStream line = new ByteArrayOutputStream();
      for (int next = 0; next >= 0; ) {
        next = in.read();
        if (next == 0 || line.size() > LONGEST_LINE) {
          return Optional.empty();
        }
        if (next >= 0 && next != '\n') {
          line.write(next);
        } else if (search.finds(line.toByteArray())) {
          erased++;
          line.reset();
        } else if (next >= 0 || line.size() > 0) {
          kept++;
          out.add(kept + erased, List.of(text(line.toByteArray()), REASON));
          line.reset();
        }
      }
      return Optional.of(
          new Remaining(
              new Records(
                  Position.NONE,
                  Schema.NONE,
                  0,
                  out.relation(),
                  kept,
                  true,
                  List.of(),
                  wanted -> Records.NONE_MALFORMED,
                  Map.of()),
              erased));
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
  }

  /** Bytes that are not UTF-8 are read as Latin-1, which loses none of them. */
  private static String text(byte[] line) {
    String text = new String(line, UTF_8);
    return Arrays.equals(text.getBytes(UTF_8), line) ? text : new String(line, ISO_8859_1);
  }
}
