package dev.weir.styles.models

import com.fasterxml.jackson.annotation.JsonAlias
import com.fasterxml.jackson.annotation.JsonFormat
import com.fasterxml.jackson.annotation.JsonIgnore
import com.fasterxml.jackson.annotation.JsonProperty
import com.fasterxml.jackson.annotation.JsonTypeInfo
import java.math.BigDecimal
import java.math.BigInteger
import java.net.URI
import java.time.Duration
import java.time.Instant
import java.time.LocalDate
import java.time.LocalDateTime
import java.time.LocalTime
import java.time.OffsetDateTime
import java.time.YearMonth
import java.time.ZonedDateTime
import java.util.Date
import java.util.Optional
import java.util.UUID

data class KotlinOrder(
    val id: String,
    val note: String? = null,
    val grade: Char,
    val flags: Byte,
    val floor: Short,
    val nights: Int = 0,
    val sequence: Long,
    val weight: Float,
    val rate: Double,
    val guests: Int?,
    val version: Long?,
    val score: Double?,
    val serial: BigInteger,
    val price: BigDecimal,
    val active: Boolean,
    val isRefund: Boolean,
    val paid: Boolean?,
    val isGift: Boolean?,
    val aBC: String,
    val xValue: Int,
    val URL: String,
    val e: String,
    val status: KotlinStatus,
    val guestId: UUID,
    val link: URI? = null,
    val token: ByteArray,
    val coupon: Optional<String>,
    val cancelledAt: Optional<Instant>,
    val lines: List<KotlinLine>,
    val history: Set<KotlinStatus>,
    val fees: Map<String, BigDecimal>,
    val extras: Map<String, Any>,
    val payment: KotlinPayment,
    val refunds: List<KotlinPayment>,
    val bookedAt: Instant,
    val night: LocalDate,
    val checkIn: LocalTime,
    val printedAt: LocalDateTime,
    val paidAt: OffsetDateTime,
    val arrivesAt: ZonedDateTime,
    val hold: Duration,
    val billed: YearMonth,
    val updated: Date,
    @JsonProperty("hotel_ref") val hotel: String,
    @JsonProperty("E") val eventTime: Long,
    @JsonAlias("room_no") val room: String,
    @JsonIgnore val tries: Int = 0,
    @JsonFormat(pattern = "dd.MM.yyyy") val due: LocalDate,
    @JsonFormat(pattern = "yyyy-MM-dd HH:mm:ss.SSS") val exported: Date,
    @JsonFormat(shape = JsonFormat.Shape.STRING) val tax: BigDecimal,
    @JsonFormat(shape = JsonFormat.Shape.NUMBER) val smoking: Boolean,
    @JsonFormat(shape = JsonFormat.Shape.NUMBER) val previous: KotlinStatus,
    @JsonFormat(shape = JsonFormat.Shape.NUMBER_INT) val seenAt: Instant,
)

enum class KotlinStatus { NEW, CHECKED_IN }

data class KotlinLine(val sku: String, var quantity: Int = 1, val price: BigDecimal?)

@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
sealed class KotlinPayment {
    data class Card(val last4: String, val amount: BigDecimal) : KotlinPayment()

    data class Transfer(val isInstant: Boolean, val sentAt: Instant?) : KotlinPayment()
}
