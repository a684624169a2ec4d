OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
OPENAI_BASE_URL: ${{ vars.OPENAI_BASE_URL }}
SKILLCTL_MODEL: ${{ vars.SKILLCTL_MODEL }}
SKILLCTL_MODEL_CACHE: ${{ runner.temp }}/skillctl-model
