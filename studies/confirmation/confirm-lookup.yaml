description: >-
  Does looking labels up help a translator on GCC's messages and on texts about COVID-19? The data sets
  are those of confirm-gcc and confirm-tico19, whose test sets hold no near repeat of the pool. The
  learners were chosen on other data, and this file was committed before they ran here.
task: translation
model: google-t5/t5-small
seeds: [0, 1, 2]
strategies: [random]
budget: {initial: 0, batch: [800], unit: words}
training: {averaging: null} # The guard would train up to four times a round.
learners:
  - {name: fine-tuning, use: translator}
  - {name: lookup, use: lookup}
  - {name: both, use: fine_tuned_lookup}
scoring: {plane: false}
precision: int8
int8_form: avx2
keep_last_checkpoint: false
datasets:
  gcc:
    languages: [en, de]
    split: {source: messages/gcc, test: 500, pool: 6000, drop_near_repeats: 0.7}
  tico19:
    languages: [en, fr]
    split: {source: wild/tico19.en-fr.tmx, test: 400, drop_near_repeats: 0.7}
