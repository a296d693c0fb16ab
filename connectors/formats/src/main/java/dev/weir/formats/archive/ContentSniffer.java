package dev.weir.formats.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import java.io.IOException;
import java.io.RandomAccessFile;

/** Tells what a file is from its bytes. */
public final class ContentSniffer {
  private static final int HEAD_BYTES = 1 << 16;
  private static final int TAR_MAGIC_AT = 257;

  private ContentSniffer() {}

  /** The extension that the file would have. A workbook is a zip to this method. */
  public static String of(DataFile file) {
    try (RandomAccessFile in = new RandomAccessFile(file.path().toFile(), "r")) {
      String head = read(in, 0, HEAD_BYTES);
      if (head.startsWith("\u001f\u008b")) {
        return "gz";
      } else if (head.startsWith("(\u00b5/\u00fd") || head.startsWith("P*M\u0018")) {
        return "zst";
      } else if (head.startsWith("PK\3\4") || head.startsWith("PK\5\6")) {
        return "zip";
      } else if (head.startsWith("ustar\0", TAR_MAGIC_AT)
          || head.startsWith("ustar  \0", TAR_MAGIC_AT)) {
        return "tar";
      } else if (head.startsWith("Obj\1")) {
        return "avro";
      } else if (head.startsWith("\u00d0\u00cf\u0011\u00e0")) {
        return "xls";
      }
      // A header may start with these letters too, as ORCID does.
      String tail = read(in, Math.max(0, in.length() - 4), 4);
      if (head.startsWith("PAR1") && (tail.equals("PAR1") || head.startsWith("\u0015", 4))) {
        return "parquet";
      }
      return head.startsWith("ORC") && tail.startsWith("ORC") ? "orc" : ofText(head);
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
  }

  private static String read(RandomAccessFile in, long from, int most) throws IOException {
    byte[] bytes = new byte[(int) Math.min(most, in.length() - from)];
    in.seek(from);
    in.readFully(bytes);
    return new String(bytes, ISO_8859_1);
  }

  private static String ofText(String head) {
    // Without byte-order marks and NULs, UTF-8 and UTF-16 start alike.
    String text = head.replace("\0", "").replaceFirst("^[\\xEF\\xBB\\xBF\\xFE\\xFF\\s]+", "");
    return text.startsWith("{") || text.startsWith("[")
        ? "json"
        : text.startsWith("<") ? "xml" : "csv";
  }
}
