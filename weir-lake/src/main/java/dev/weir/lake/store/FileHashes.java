package dev.weir.lake.store;

import dev.weir.core.Progress;
import dev.weir.core.WeirException;
import dev.weir.core.origin.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;

/** Hashes files with SHA-256, or with the algorithm that a manifest names. */
public final class FileHashes {
  private FileHashes() {}

  public static String digest(Path file, String algorithm) {
    MessageDigest digest = digester(algorithm);
    try (InputStream in = Files.newInputStream(file)) {
      in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      return HexFormat.of().formatHex(digest.digest());
    } catch (IOException e) {
      throw WeirException.cannot("read " + file, e);
    }
  }

  /** Hashes a file at its source, unless its bytes change meanwhile. */
  public static Optional<String> digest(Source.Arrival arrival, String algorithm) {
    MessageDigest digest = digester(algorithm);
    try {
      return arrival.copyTo(
              new DigestOutputStream(OutputStream.nullOutputStream(), digest), Progress.NONE)
          ? Optional.of(HexFormat.of().formatHex(digest.digest()))
          : Optional.empty();
    } catch (IOException e) {
      throw WeirException.cannot("read " + arrival.path(), e);
    }
  }

  public static MessageDigest sha256() {
    return digester("SHA-256");
  }

  private static MessageDigest digester(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw WeirException.couldNotRun("This Java has no " + algorithm + ".");
    }
  }
}
