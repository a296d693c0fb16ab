package dev.weir.formats.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.ContractEdit;
import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.formats.archive.ContentSniffer;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Reads a text file as UTF-8 bytes without its byte-order mark, and does not validate them. */
public final class Utf8Input implements AutoCloseable {

  private final DataFile file;
  private final InputStream text;
  private final Charset charset;

  /** Adds the stored bytes that it reads to {@code progress}. */
  public Utf8Input(DataFile file, @Nullable Charset declared, AtomicLong progress) {
    this.file = file;
    PushbackInputStream bytes = new PushbackInputStream(open(file, progress), 3);
    try {
      Charset marked = takeMark(bytes);
      charset = marked != null ? marked : declared != null ? declared : UTF_8;
      text = charset.equals(UTF_8) ? bytes : new Utf8Transcoder(bytes, charset);
    } catch (IOException e) {
      close(bytes);
      throw WeirException.cannot("read " + file.name(), e);
    }
  }

  private static InputStream open(DataFile file, AtomicLong progress) {
    try {
      return new FilterInputStream(Files.newInputStream(file.path())) {
        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
          int count = in.read(into, offset, length);
          progress.addAndGet(Math.max(0, count));
          return count;
        }
      };
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
  }

  private static @Nullable Charset takeMark(PushbackInputStream bytes) throws IOException {
    byte[] first = new byte[3];
    int count = bytes.readNBytes(first, 0, first.length);
    int mark = (first[0] & 0xFF) << 8 | (first[1] & 0xFF);
    if (mark == 0xEFBB && first[2] == (byte) 0xBF) {
      return UTF_8;
    }
    Charset marked = mark == 0xFFFE ? UTF_16LE : mark == 0xFEFF ? UTF_16BE : null;
    int taken = marked == null ? 0 : 2;
    bytes.unread(first, taken, count - taken);
    return marked;
  }

  /** Shows progress by the bytes that readers of these files add to the result. */
  public static AtomicLong track(List<DataFile> files, Progress progress) {
    double total = (double) Math.max(1, files.stream().mapToLong(Utf8Input::storedSize).sum());
    AtomicLong bytesRead = new AtomicLong();
    progress.track(() -> Math.min(1, bytesRead.doubleValue() / total));
    return bytesRead;
  }

  public static long storedSize(DataFile file) {
    try {
      return Files.size(file.path());
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
  }

  public DataFile file() {
    return file;
  }

  public Charset charset() {
    return charset;
  }

  /** Reads fewer than {@code length} bytes only at the end. */
  public int read(byte[] into, int offset, int length) {
    try {
      return text.readNBytes(into, offset, length);
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
  }

  public WeirException refusal(long line, String problem) {
    return WeirException.badData(file.name() + ", line " + line + ": " + problem);
  }

  public WeirException undecodable(long line) {
    if (ContentSniffer.binaryExtensionOf(file).isPresent()) {
      return notText(line);
    }
    return refusal(
            line,
            "the bytes are not "
                + charset.name()
                + " text. Set `encoding` in its contract or with --encoding, such as to"
                + " windows-1251 or windows-1252, or save it as UTF-8.")
        .suggesting(
            ContractEdit.ofFrom("encoding", "windows-1252").onlyIf("the text is Western European"));
  }

  public WeirException notText(long line) {
    String content = ContentSniffer.binaryExtensionOf(file).orElse(null);
    if (content != null) {
      String advice =
          content.equals("zip")
              ? "a workbook or a zip file. End its name in .xlsx or .zip."
              : "a ." + content + " file. End its name so.";
      return WeirException.badData(file.name() + " is not text, but " + advice);
    }
    return refusal(
        line,
        "found NUL bytes, so this is a binary file or UTF-16 without a byte-order mark. If it is"
            + " text, set `encoding`, such as to UTF-16LE, or save it as UTF-8.");
  }

  @Override
  public void close() {
    close(text);
  }

  private void close(InputStream stream) {
    try {
      stream.close();
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
  }
}
