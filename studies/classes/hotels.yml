# The names that Casanueva et al. (2022) gave to the intents of NLU++'s hotel requests.
[
  accesibility, acknowledge, affirm, booking, cancel_close_leave_freeze, change, check_in,
  check_out, deny, dont_know, end_call, existing, greet, gym, handoff, housekeeping, how, how_long,
  how_much, less_lower_before, limits, lost_stolen, make_open_apply_setup_get_activate,
  more_higher_after, new, parking, pets, refund, repeat, request_info, restaurant, room_ammenities,
  room_service, spa, swimming_pool, thank, when, why, wifi, wrong_notworking_notshowing
]
