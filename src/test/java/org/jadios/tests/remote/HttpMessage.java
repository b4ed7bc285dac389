package org.jadios.tests.remote;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** A whole request or reply of HTTP/1.1, as {@link FaultyProxy} passes it on. A chunked body stays in its chunks. */
@SuppressWarnings("ArrayRecordComponent")
record HttpMessage(String head, byte[] body) {
    static String readHead(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.length() < 4 || head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            head.append(readLine(in));
        }
        return head.toString();
    }

    private static String readLine(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int letter = 0; letter != '\n'; line.append((char) letter)) {
            letter = in.read();
            if (letter < 0) {
                throw new EOFException();
            }
        }
        return line.toString();
    }

    static HttpMessage withBody(String head, InputStream in) throws IOException {
        if (header(head, "Transfer-Encoding").isEmpty()) {
            return new HttpMessage(
                    head,
                    readFully(
                            in, Integer.parseInt(header(head, "Content-Length").orElse("0"))));
        }
        ByteArrayOutputStream chunks = new ByteArrayOutputStream();
        for (int size = 1; size > 0; ) {
            String line = readLine(in);
            size = Integer.parseInt(line.strip(), 16);
            chunks.writeBytes(line.getBytes(StandardCharsets.ISO_8859_1));
            chunks.writeBytes(readFully(in, size + 2));
        }
        return new HttpMessage(head, chunks.toByteArray());
    }

    private static byte[] readFully(InputStream in, int length) throws IOException {
        byte[] bytes = new byte[length];
        if (in.readNBytes(bytes, 0, length) < length) {
            throw new EOFException();
        }
        return bytes;
    }

    static Optional<String> header(String head, String name) {
        return head.lines()
                .filter(line -> line.regionMatches(true, 0, name + ":", 0, name.length() + 1))
                .map(line -> line.substring(name.length() + 1).strip())
                .findFirst();
    }

    /** Sends the head and some bytes of the body. */
    void writeTo(OutputStream out, int bodyBytes) throws IOException {
        out.write(head.getBytes(StandardCharsets.ISO_8859_1));
        out.write(body, 0, bodyBytes);
        out.flush();
    }
}
