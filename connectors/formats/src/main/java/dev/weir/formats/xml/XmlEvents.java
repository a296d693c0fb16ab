package dev.weir.formats.xml;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.weir.core.WeirException;
import dev.weir.formats.keyed.KeyedRecordReader;
import dev.weir.formats.keyed.Utf8Buffer;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLInputFactory2;
import org.codehaus.stax2.XMLStreamReader2;

/** Reads the events of an XML document, and refuses a DTD and whatever is past a limit. */
final class XmlEvents implements AutoCloseable {
  final Utf8Buffer buffer;
  final XMLStreamReader2 reader;
  private boolean inRecord;

  XmlEvents(Utf8Buffer buffer) {
    this.buffer = buffer;
    XMLInputFactory factory = new InputFactoryImpl();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // Otherwise text would be parsed only when asked for, and its faults thrown unchecked.
    factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
    try {
      if (!buffer.head().hasRemaining()) {
        throw buffer.refusal(
            1, "the file is empty. XML with no records has an empty root element.");
      }
      XmlDeclaration.blank(buffer);
      reader = (XMLStreamReader2) factory.createXMLStreamReader(buffer);
    } catch (XMLStreamException e) {
      buffer.close();
      throw broken(e);
    } catch (WeirException e) {
      buffer.close();
      throw e;
    }
  }

  int next() {
    try {
      if (!inRecord) {
        // No single tag or text may be longer than a record, wherever it stands.
        buffer.hold(reader.getLocationInfo().getEndingByteOffset());
      }
      int event = reader.next();
      if (event == XMLStreamConstants.DTD) {
        throw refusal("the file has a DOCTYPE, and Weir reads no DTD or entities. Remove it.");
      }
      if (event == XMLStreamConstants.START_ELEMENT
          && reader.getDepth() > KeyedRecordReader.DEEPEST) {
        throw refusal(
            "elements are nested deeper than the limit of " + KeyedRecordReader.DEEPEST + ".");
      }
      return event;
    } catch (XMLStreamException e) {
      throw broken(e);
    }
  }

  /** Marks the current start tag as that of a record. */
  void startRecord() {
    inRecord = true;
    buffer.hold(reader.getLocationInfo().getStartingByteOffset());
  }

  /** Marks the current end tag as that of the record. */
  void endRecord() {
    inRecord = false;
    try {
      buffer.release(reader.getLocationInfo().getEndingByteOffset());
    } catch (XMLStreamException e) {
      throw broken(e);
    }
  }

  /** Whether an attribute holds data, and is not a hint for a validator. */
  boolean isData(int attribute) {
    return !XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI.equals(
            reader.getAttributeNamespace(attribute))
        || reader.getAttributeLocalName(attribute).equals("type");
  }

  WeirException refusal(String problem) {
    return buffer.refusal(reader.getLocationInfo().getCurrentLocation().getLineNumber(), problem);
  }

  /** The parser's own message would quote data, which may be sensitive. */
  private WeirException broken(XMLStreamException failure) {
    String message = String.valueOf(failure.getMessage());
    String problem =
        message.contains("end-of-input") || message.contains("EOF")
            ? "is cut short"
            : message.contains("entity")
                ? "has an unknown entity, or an & that is not written as &amp;"
                : message.contains("end tag")
                    ? "has an end tag that does not match"
                    : "is not well-formed";
    return buffer.refusal(
        failure.getLocation() == null ? buffer.line() : failure.getLocation().getLineNumber(),
        "the XML "
            + problem
            + ", so no record of it can be trusted. Have the file sent again, whole and valid.");
  }

  @Override
  public void close() {
    buffer.close();
  }
}
