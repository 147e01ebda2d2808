package dev.weir.runtime.internal.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.DeflaterInputStream;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Builds payloads for the decoders' tests. */
public final class Payloads {
  private Payloads() {}

  /** Returns the text as UTF-8, with double quotes for single ones. */
  public static byte[] json(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }

  public static byte[] gzip(byte[] data) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(data);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static byte[] zlib(byte[] data) {
    try (InputStream in = new DeflaterInputStream(new ByteArrayInputStream(data))) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns gzip of the text many times over, made cheaply as that many members. */
  public static byte[] gzipRepeated(String text, int times) {
    byte[][] members = new byte[times][];
    Arrays.fill(members, gzip(json(text)));
    return concat(members);
  }

  public static byte[] concat(byte[]... pieces) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (byte[] piece : pieces) {
      bytes.writeBytes(piece);
    }
    return bytes.toByteArray();
  }

  /** Checks the reason, and that the message does not quote the word "secret" from the payload. */
  public static void assertUndecodable(ThrowingCallable decoding, String reason) {
    assertThatThrownBy(decoding)
        .isInstanceOf(UndecodableException.class)
        .hasMessageContaining(reason)
        .hasMessageNotContainingAny("secret", "\n");
  }
}
