package org.jadios.sst.wire;

import java.util.ArrayList;
import java.util.List;

/**
 * The message with which a writer admits a reader: how it works, and how to reach each of its ranks.
 *
 * @param controlHandle names this reader in its messages to rank 0
 * @param bp5 whether the steps are in BP5's records ({@code MarshalMethod})
 * @param throughRankZero whether control messages pass between the two ranks 0 only ({@code CPCommPattern=Min})
 * @param onDemand whether the reader must ask for each step
 */
public record WriterResponse(
        long controlHandle,
        List<Rank> ranks,
        boolean bp5,
        boolean throughRankZero,
        boolean rowMajor,
        boolean onDemand) {
    private static final int MARSHAL_BP5 = 2;
    private static final int ON_DEMAND = 2;

    /**
     * One writing rank.
     *
     * @param contact its {@linkplain NodeAddress contact string}
     * @param dataHandle must be in every request for its data
     */
    public record Rank(String contact, long dataHandle) {}

    /** Returns the answer to the registration that had the given condition. */
    public OutgoingMessage encode(long condition) {
        OutgoingMessage message = new OutgoingMessage(MessageType.WRITER_RESPONSE);
        OutgoingMessage.Struct top =
                message.top().set("WriterResponseCondition", condition).set("WriterCohortSize", ranks.size());
        top.addStruct("WriterConfigParams")
                .set("MarshalMethod", bp5 ? MARSHAL_BP5 : 0)
                .set("StepDistributionMode", onDemand ? ON_DEMAND : 0)
                .set("IsRowMajor", rowMajor ? 1 : 0)
                .set("CPCommPattern", throughRankZero ? 0 : 1)
                .setText("DataTransport", ControlMessages.TCP_DATA_PLANE)
                .setText("ControlTransport", "sockets");
        top.addEach(
                "cp_WriterInfo",
                ranks,
                (info, rank) -> info.setText("ContactInfo", rank.contact).set("WriterID", controlHandle));
        top.addEach(
                "dp_WriterInfo",
                ranks,
                (info, rank) -> info.setText("ContactString", "").set("writer_ID", rank.dataHandle));
        return message;
    }

    /** Decodes a received response. */
    public static WriterResponse decode(ReceivedStruct message) {
        List<Rank> ranks = new ArrayList<>();
        long text = 0;
        for (int rank = 0, size = message.count("WriterCohortSize"); rank < size; rank++) {
            String contact = message.pointee("cp_WriterInfo", rank).text("ContactInfo");
            text += contact.length();
            if (text > message.size()) {
                throw message.damaged("its contact strings overlap");
            }
            ranks.add(new Rank(contact, message.pointee("dp_WriterInfo", rank).integer("writer_ID")));
        }
        ReceivedStruct parameters = message.struct("WriterConfigParams");
        return new WriterResponse(
                message.pointee("cp_WriterInfo", 0).integer("WriterID"),
                ranks,
                parameters.integer("MarshalMethod") == MARSHAL_BP5,
                parameters.integer("CPCommPattern") == 0,
                parameters.integer("IsRowMajor") != 0,
                parameters.integer("StepDistributionMode") == ON_DEMAND);
    }
}
