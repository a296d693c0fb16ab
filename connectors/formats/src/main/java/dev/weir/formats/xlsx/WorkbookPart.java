package dev.weir.formats.xlsx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.weir.core.WeirException;
import dev.weir.formats.archive.VerifiedZip;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads one XML file of a workbook. It ignores namespaces, so Strict workbooks read alike. */
final class WorkbookPart implements AutoCloseable {

  // Excel's own limit on a cell is 32,767 characters.
  private static final int LONGEST_ITEM = 16 << 20;

  private long sinceItem;
  private final InputStream in;
  private final XMLStreamReader xml;

  WorkbookPart(VerifiedZip zip, String name) throws IOException, XMLStreamException {
    XMLInputFactory factory = new InputFactoryImpl();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    in =
        new FilterInputStream(zip.open(name)) {
          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            int count = super.read(into, offset, length);
            sinceItem += count;
            if (sinceItem > LONGEST_ITEM) {
              throw WeirException.badData(
                  zip.name()
                      + " has a row or a text far longer than the limit of 2 MiB. Shorten it.");
            }
            return count;
          }
        };
    xml = factory.createXMLStreamReader(in);
  }

  /** Moves to the next element at any depth, or else to the end, where the checksum is verified. */
  boolean next() throws IOException, XMLStreamException {
    while (xml.hasNext()) {
      sinceItem = 0;
      if (xml.next() == XMLStreamConstants.START_ELEMENT) {
        return true;
      }
    }
    in.transferTo(OutputStream.nullOutputStream());
    return false;
  }

  /** Moves to the next child of an element, whose earlier children have been read to their ends. */
  boolean nextChild() throws XMLStreamException {
    int event;
    do {
      event = xml.next();
    } while (event != XMLStreamConstants.START_ELEMENT && event != XMLStreamConstants.END_ELEMENT);
    return event == XMLStreamConstants.START_ELEMENT;
  }

  void skip() throws XMLStreamException {
    for (int depth = 1; depth > 0; ) {
      depth += nextChild() ? 1 : -1;
    }
  }

  String name() {
    return xml.getLocalName();
  }

  /** Returns an empty string if the element has no such attribute. */
  String attribute(String name) {
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      if (xml.getAttributeLocalName(i).equals(name)) {
        return xml.getAttributeValue(i);
      }
    }
    return "";
  }

  String text() throws XMLStreamException {
    return xml.getElementText();
  }

  /** Returns a string's text, or that of its runs, without the phonetic guides. */
  String richText() throws XMLStreamException {
    StringBuilder text = new StringBuilder();
    while (nextChild()) {
      switch (name()) {
        case "t" -> text.append(text());
        case "r" -> text.append(richText());
        default -> skip();
      }
    }
    return text.toString();
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** Tells from its bytes alone whether a part may have an element of this name. */
  static boolean mayHave(VerifiedZip zip, String part, String element) throws IOException {
    byte[] chunk = new byte[1 << 16];
    try (InputStream bytes = zip.open(part)) {
      String tail = "";
      for (int count = bytes.read(chunk); count >= 0; count = bytes.read(chunk)) {
        String text = tail + new String(chunk, 0, count, ISO_8859_1);
        // A part in UTF-16 has NULs, and spells the name otherwise.
        if (text.contains(element) || text.indexOf(0) >= 0) {
          return true;
        }
        tail = text.substring(Math.max(0, text.length() - element.length()));
      }
    }
    return false;
  }
}
