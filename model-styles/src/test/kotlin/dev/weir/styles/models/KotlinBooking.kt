package dev.weir.styles.models

import java.time.LocalDate

data class KotlinBooking(
    val bookingId: String,
    val night: LocalDate,
    val guests: Int = 2,
    val currency: String = "EUR",
    val note: String? = null,
)

data class KotlinStay(val booking: KotlinBooking)
