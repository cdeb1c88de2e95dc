package dev.tidemark.surface;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.tidemark.control.Events;
import java.io.UncheckedIOException;
import java.time.temporal.Temporal;

/** Records as JSON, with names in snake case and times in ISO form. */
public final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .setVisibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .addMixIn(Events.Logged.class, RawDetail.class)
            .registerModule(new SimpleModule().addSerializer(Temporal.class, ToStringSerializer.instance));

    private Json() {}

    public static String of(Object value) {
        return write(MAPPER.writerWithDefaultPrettyPrinter(), value);
    }

    /** With the keys of maps in order, so that the same value always gives the same text. */
    public static String sorted(Object value) {
        return write(
                MAPPER.writerWithDefaultPrettyPrinter().with(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS), value);
    }

    private static String write(ObjectWriter writer, Object value) {
        try {
            return writer.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An event's detail is JSON already. */
    interface RawDetail {
        @JsonRawValue
        String detail();
    }
}
