package dev.tidemark.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.job.Batch;
import dev.tidemark.load.file.FilePiece;
import dev.tidemark.load.file.csv.Syntax;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.dataformat.csv.CsvRecordConverter;
import org.apache.camel.spi.Registry;
import org.apache.camel.support.DefaultMessage;
import org.apache.commons.csv.CSVRecord;

/** The bean {@code files} of {@code routes/file.yaml}. */
public final class FileBean {
    private static final String BATCH = "batch";

    private final Registry beans;

    FileBean(Registry beans) {
        this.beans = beans;
    }

    /** If there are rows to read, makes the file's text the body, and names its format in a variable. */
    public void open(Batch batch, Exchange exchange) {
        exchange.setVariable(BATCH, batch);
        piece(exchange).open().ifPresent(file -> {
            exchange.getMessage().setBody(file.reader());
            exchange.setVariable("csvFormat", bind(file.header().syntax()));
        });
    }

    /** By name, since a URI would mangle a separator such as a tab. Only a run that reads a file loads the parser. */
    private synchronized String bind(Syntax syntax) {
        String name = "csv-" + (int) syntax.separator() + (syntax.padded() ? "-padded" : "");
        if (beans.lookupByName(name) == null) {
            beans.bind("csvRecords", (CsvRecordConverter<CSVRecord>) record -> record);
            beans.bind(name, syntax.format());
        }
        return name;
    }

    /** Hands the stream of rows to the batch, and makes that the body again. */
    public Batch feed(Iterator<CSVRecord> rows, Exchange exchange) {
        piece(exchange).parsedAs(rows);
        return batch(exchange);
    }

    /** The messages for camel-file. Given a local work path it renames a file, so a stalled writer keeps hold of it. */
    public List<Message> parcels(Exchange exchange) {
        List<Message> parcels = new ArrayList<>();
        piece(exchange).move().ifPresent(move -> {
            move.note().ifPresent(note -> parcels.add(parcel(exchange, note.getBytes(UTF_8), move.notePath())));
            if (move.changesPlace()) {
                Message file = parcel(exchange, move.from().toFile(), move.to());
                file.setHeader(Exchange.FILE_LOCAL_WORK_PATH, move.from().toString());
                parcels.add(file);
            }
        });
        return parcels;
    }

    private static Message parcel(Exchange exchange, Object body, Path path) {
        var message = new DefaultMessage(exchange.getContext());
        message.setBody(body);
        message.setHeader(Exchange.FILE_NAME, path.toString());
        return message;
    }

    public void moved(Exchange exchange) {
        piece(exchange).moved();
    }

    private static FilePiece piece(Exchange exchange) {
        return (FilePiece) batch(exchange).piece();
    }

    private static Batch batch(Exchange exchange) {
        return Objects.requireNonNull(exchange.getVariable(BATCH, Batch.class));
    }
}
