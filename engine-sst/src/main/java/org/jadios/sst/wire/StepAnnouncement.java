package org.jadios.sst.wire;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jadios.bp.bp5.record.FfsRecordFrame;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.storage.ByteBuilder;

/**
 * The message that gives a reader one step's metadata, in BP5's records.
 *
 * @param formats those that this reader may lack
 * @param variables one record from each writing rank, or none if the message only says that the step was dropped
 * @param attributes any records of attributes, by rank
 */
public record StepAnnouncement(
        long step, List<RecordFormat> formats, List<MetadataBytes> variables, List<MetadataBytes> attributes) {
    /** Returns the message for the reader of the given handle. */
    public OutgoingMessage encode(long readerHandle) {
        OutgoingMessage message = new OutgoingMessage(MessageType.STEP_METADATA);
        OutgoingMessage.Struct top = message.top()
                .set("RS_Stream", readerHandle)
                .set("timestep", step)
                .set("cohort_size", variables.size());
        OutgoingMessage.Struct last = null;
        for (RecordFormat format : formats) {
            last = last == null ? top.addStruct("formats") : last.addStruct("Next");
            last.setBytes("FormatServerRep", "FormatServerRepLen", ByteBuffer.wrap(format.description()));
            last.setBytes(
                    "FormatIDRep",
                    "FormatIDRepLen",
                    format.id().appendTo(new ByteBuilder()).view());
        }
        addRecords(top.addArray("metadata", variables.size()), variables);
        addRecords(top.addArray("attribute_data", variables.size()), attributes);
        return message;
    }

    private static void addRecords(OutgoingMessage.Struct first, List<MetadataBytes> records) {
        for (int rank = 0; rank < records.size(); rank++) {
            first.sibling(rank)
                    .setBytes("BlockData", "BlockSize", records.get(rank).buffer());
        }
    }

    /** Decodes a received announcement from a job of the given number of ranks. */
    public static StepAnnouncement decode(ReceivedStruct message, int writers) {
        long step = message.integer("timestep");
        if (step < 0 || step == Long.MAX_VALUE || message.count("cohort_size") != writers) {
            throw message.damaged("its step or its number of ranks is wrong");
        }
        List<MetadataBytes> variables = records(message, "metadata", writers);
        if (variables.size() != writers && message.pointer("metadata") != 0) {
            throw message.damaged("a rank has no record");
        }
        return new StepAnnouncement(step, formats(message), variables, records(message, "attribute_data", writers));
    }

    private static List<MetadataBytes> records(ReceivedStruct message, String field, int writers) {
        List<MetadataBytes> records = new ArrayList<>();
        long total = 0;
        for (int rank = 0; rank < writers && message.pointer(field) != 0; rank++) {
            MetadataBytes record = message.element(field, rank).bytes("BlockData", "BlockSize");
            total += record.size();
            if (total > message.size()) {
                throw message.damaged("its records overlap");
            }
            if (record.size() > 0) {
                record.check(0, FfsRecordFrame.FLAT_BODY, 1);
                records.add(record);
            }
        }
        return records;
    }

    private static List<RecordFormat> formats(ReceivedStruct message) {
        List<RecordFormat> formats = new ArrayList<>();
        long total = 0;
        ReceivedStruct block = message;
        for (String link = "formats"; block.pointer(link) != 0; link = "Next") {
            block = block.struct(link);
            MetadataBytes description = block.bytes("FormatServerRep", "FormatServerRepLen");
            MetadataBytes id = block.bytes("FormatIDRep", "FormatIDRepLen");
            total += description.size() + id.size();
            if (id.size() != FormatId.SIZE || total > message.size()) {
                throw message.damaged("its list of formats has a bad ID, or no end");
            }
            formats.add(new RecordFormat(FormatId.read(id.buffer(), 0), description.copy(0, description.size())));
        }
        return formats;
    }
}
