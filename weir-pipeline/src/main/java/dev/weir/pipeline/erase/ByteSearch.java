package dev.weir.pipeline.erase;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/** Searches files for erased values, also in the parts that no format reads, and inside zips. */
final class ByteSearch {
  private static final int PREFIX = 3;
  private static final int CHUNK_BYTES = 1 << 16;

  /** A workbook in a zip is as deep as a delivery goes. */
  private static final int DEEPEST = 2;

  private final Map<Integer, List<String>> byPrefix;
  private final BitSet prefixes = new BitSet();
  private final int longest;

  ByteSearch(ValueFinder values, @Nullable Charset encoding) {
    List<String> spellings = values.spellings(encoding);
    this.byPrefix = Lists.groupBy(spellings, spelling -> prefix(spelling, 0));
    this.longest = spellings.stream().mapToInt(String::length).max().orElse(0);
    byPrefix.keySet().forEach(prefixes::set);
  }

  boolean finds(Path file) {
    if (longest == 0 || !Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return finds(in, 0);
    } catch (IOException e) {
      throw WeirException.cannot("read " + file, e);
    }
  }

  boolean finds(byte[] text) {
    return isIn(folded(text));
  }

  private boolean finds(InputStream from, int depth) throws IOException {
    byte[] chunk = from.readNBytes(CHUNK_BYTES);
    if (depth < DEEPEST && new String(chunk, ISO_8859_1).startsWith("PK\3\4")) {
      // A sequence closes its parts, but the enclosing zip must stay open.
      InputStream rest =
          new FilterInputStream(from) {
            @Override
            public void close() {}
          };
      try (ZipInputStream zip =
          new ZipInputStream(
              new SequenceInputStream(new ByteArrayInputStream(chunk), rest), ISO_8859_1)) {
        while (zip.getNextEntry() != null) {
          if (finds(zip, depth + 1)) {
            return true;
          }
        }
        return false;
      } catch (ZipException | EOFException | IllegalArgumentException cannotBeSearched) {
        // It may hold anything.
        return true;
      }
    }
    for (String tail = ""; chunk.length > 0; chunk = from.readNBytes(CHUNK_BYTES)) {
      String text = tail + folded(chunk);
      if (isIn(text)) {
        return true;
      }
      tail = text.substring(Math.max(0, text.length() - longest));
    }
    return false;
  }

  /** Returns a character for each byte, with the letters of ASCII in lower case. */
  static String folded(byte[] bytes) {
    byte[] lower = bytes.clone();
    for (int i = 0; i < lower.length; i++) {
      lower[i] = lower[i] >= 'A' && lower[i] <= 'Z' ? (byte) (lower[i] + 'a' - 'A') : lower[i];
    }
    return new String(lower, ISO_8859_1);
  }

  private boolean isIn(String text) {
    for (int at = 0; at + PREFIX <= text.length(); at++) {
      int prefix = prefix(text, at);
      if (prefixes.get(prefix)) {
        for (String spelling : byPrefix.getOrDefault(prefix, List.of())) {
          if (text.startsWith(spelling, at)
              && !isInWord(text, at - 1)
              && !isInWord(text, at + spelling.length())) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static boolean isInWord(String text, int at) {
    return at >= 0
        && at < text.length()
        && text.charAt(at) < 128
        && Character.isLetterOrDigit(text.charAt(at));
  }

  private static int prefix(String text, int at) {
    return text.charAt(at) << 16 | text.charAt(at + 1) << 8 | text.charAt(at + 2);
  }
}
