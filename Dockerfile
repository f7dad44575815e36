ARG BASE=python:3.13-slim
FROM ${BASE}

# PyPI's torch for Linux brings gigabytes of CUDA, so it comes first, from PyTorch's CPU index.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 PATH=/opt/prattle/bin:$PATH

# The font lets plots show Chinese and Japanese.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-droid-fallback \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 prattle
RUN python3 -m venv /opt/prattle && pip install --index-url "$TORCH_INDEX" "torch>=2.11,<2.16"
COPY . /src
RUN pip install /src

USER prattle
WORKDIR /home/prattle
CMD ["prattle", "--help"]
