# The names that Casanueva et al. (2022) gave to the intents of NLU++'s banking requests.
[
  account, acknowledge, affirm, appointment, arrival, balance, business, cancel_close_leave_freeze,
  card, change, cheque, contactless, credit, current, debit, deny, direct_debit, dont_know,
  end_call, existing, fees_interests, greet, handoff, how, how_long, how_much, international,
  less_lower_before, limits, loan, lost_stolen, make_open_apply_setup_get_activate,
  more_higher_after, mortgage, new, overdraft, pin, refund, repeat, request_info, savings,
  standing_order, thank, transfer_payment_deposit, when, why, withdrawal,
  wrong_notworking_notshowing,
]
