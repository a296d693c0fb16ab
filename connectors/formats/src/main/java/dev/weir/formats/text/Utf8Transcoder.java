package dev.weir.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;

/**
 * Streams another encoding as UTF-8. Input that does not decode ends the stream with a byte that
 * UTF-8 forbids, so that whoever counts lines can say where it was.
 */
final class Utf8Transcoder extends InputStream {
  private static final int CHUNK = 8192;
  private static final byte FORBIDDEN = (byte) 0xFF;

  private final InputStream source;
  private final CharsetDecoder decoder;
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  private final ByteBuffer undecoded = ByteBuffer.allocate(CHUNK);
  private final CharBuffer chars = CharBuffer.allocate(CHUNK);
  private final ByteBuffer ready = ByteBuffer.allocate(3 * CHUNK + 1).limit(0);
  private boolean ended;

  Utf8Transcoder(InputStream source, Charset charset) {
    this.source = source;
    this.decoder = charset.newDecoder();
  }

  @Override
  public int read() throws IOException {
    return refill() ? ready.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (!refill()) {
      return -1;
    }
    int count = Math.min(length, ready.remaining());
    ready.get(into, offset, count);
    return count;
  }

  private boolean refill() throws IOException {
    while (!ready.hasRemaining() && !ended) {
      int count = source.read(undecoded.array(), undecoded.position(), undecoded.remaining());
      ended = count < 0;
      undecoded.position(undecoded.position() + Math.max(0, count)).flip();
      boolean failed = decoder.decode(undecoded, chars, ended).isError();
      failed |= encoder.encode(chars.flip(), ready.clear(), ended).isError();
      if (failed) {
        ready.put(FORBIDDEN);
        ended = true;
      }
      undecoded.compact();
      chars.compact();
      ready.flip();
    }
    return ready.hasRemaining();
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
