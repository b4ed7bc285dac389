package org.jadios.core.config;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jadios.DamagedException;

/** Reads the small JSON files that lie beside a dataset. */
public final class JsonFields {
    private JsonFields() {}

    /** Returns the strings and numbers of a JSON object by their names. The file's name is for the message. */
    public static Map<String, String> of(byte[] json, String file) {
        Map<String, String> fields = new HashMap<>();
        try (JsonParser parser = new JsonFactory().createParser(json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new DamagedException(file + " does not hold a JSON object");
            }
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                if (parser.nextToken().isScalarValue()) {
                    fields.put(name, parser.getText());
                }
                parser.skipChildren();
            }
        } catch (IOException e) {
            throw new DamagedException(file + " is not valid JSON");
        }
        return fields;
    }
}
