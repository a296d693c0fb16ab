package dev.weir.core.input;

import java.io.IOException;
import java.io.OutputStream;

/** A format of Weir's own, whose files can lose records while the others keep their positions. */
public interface ErasableFormat extends Format {
  /** Copies a file without the records at these rising positions. */
  void copyWithout(DataFile file, long[] positions, OutputStream out) throws IOException;
}
