package org.jadios.cli.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jadios.Complex;
import org.jadios.DataType;

/** Prints one JSON object per line. After a failure the line is left incomplete, so that no parser takes it for a result. */
public final class JsonLines {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .build();

    /** Writes the fields of an object. */
    @FunctionalInterface
    public interface Fields {
        /** Writes them, without the braces. */
        void writeTo(JsonGenerator json) throws IOException;
    }

    private JsonLines() {}

    /** Prints an object and a line feed. */
    public static void print(BufferedOutput out, Fields fields) {
        try (JsonGenerator json = FACTORY.createGenerator(out)) {
            json.writeStartObject();
            fields.writeTo(json);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.println();
    }

    /** Writes an object of the type's {@link DataType#valueClass()}, with enough digits to read it back exactly. */
    public static void writeValue(JsonGenerator json, DataType<?, ?> type, Object value) throws IOException {
        if (value instanceof String text) {
            json.writeString(text);
        } else if (value instanceof Double number) {
            json.writeNumber(number.doubleValue());
        } else if (value instanceof Float number) {
            json.writeNumber(number.floatValue());
        } else if (value instanceof Complex complex) {
            json.writeStartArray();
            if (type == DataType.COMPLEX64) {
                json.writeNumber((float) complex.real());
                json.writeNumber((float) complex.imaginary());
            } else {
                json.writeNumber(complex.real());
                json.writeNumber(complex.imaginary());
            }
            json.writeEndArray();
        } else {
            // As digits, since an unsigned 64-bit value may not fit a long.
            json.writeNumber(type.trueValue((Number) value).toString());
        }
    }
}
